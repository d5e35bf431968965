"""Predict, check in the app, then read about the answer that you chose."""

import streamlit as st

from pages.parts import controls, lesson, show

from .exercise_bank import EXERCISES


def draw() -> None:
    titles = {f"{number}. {each.title}": each for number, each in enumerate(EXERCISES, 1)}
    committed: dict[str, str] = st.session_state.setdefault("_predictions", {})
    side, stage = lesson.columns()
    with side:
        exercise = controls.menu("Exercise", "exercise", titles)
        st.caption(f"You have made {len(committed)} of {len(EXERCISES)} predictions.")
    options, mine = list(exercise.options), committed.get(exercise.title)
    with stage, st.container(border=True):
        st.subheader(exercise.question, anchor=False)
        choice = st.radio(
            "Your prediction",
            options,
            options.index(mine) if mine else None,
            key=f"_choice:{exercise.title}",
            disabled=bool(mine),
        )
        if not mine:
            st.button(
                "Commit to it",
                type="primary",
                disabled=not choice,
                on_click=committed.update,
                args=[{exercise.title: choice}],
            )
            return
        st.link_button("Find out, in a new tab", exercise.link, type="primary")
        explanation = st.expander(
            "Explain my answer", key=f"_explain:{exercise.title}", on_change="rerun"
        )
        if explanation.open:
            right, figure = exercise.solve()
            with explanation:
                verdict = (
                    f"Right: the app gives {figure}."
                    if mine == right
                    else f"The answer is “{right}”: the app gives {figure}."
                )
                show.say(
                    f"You chose “{mine}”. {exercise.options[mine]}",
                    "" if mine == right else "caution",
                    verdict,
                )
        if exercise is not EXERCISES[-1]:
            following = list(titles)[EXERCISES.index(exercise) + 1]
            st.button("Next exercise", on_click=controls.load, args=[{"exercise": following}])


STEP = lesson.Step(
    "Exercises",
    "Can you predict what the app will show?",
    "Commit to a prediction first: being wrong is how it sticks. Then open the page, which is "
    "set up to answer it.",
    draw,
)
