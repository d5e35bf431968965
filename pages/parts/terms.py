"""Every term that the app uses, defined once for the glossary and for the steps."""

import re
from typing import NamedTuple


class Term(NamedTuple):
    """`chinese` is the chapter's name for it. `also` has other names that people search for."""

    definition: str
    chinese: str = ""
    also: str = ""


TERMS = {
    "A/A audit": Term(
        "Putting the same users into two random groups many times, to count how often an analysis "
        "raises a false alarm."
    ),
    "A/A test": Term(
        "A test in which both groups get the same version. There is no real effect, so every "
        "difference that it reports is a false alarm."
    ),
    "A/B test": Term(
        "An experiment in which a coin gives each user version A or version B, and we compare the "
        "two groups."
    ),
    "alpha": Term(
        "The share of tests with no real effect that you allow to raise a false alarm. It is "
        "written α, and is usually 5%.",
        also="α, significance level",
    ),
    "alpha spending": Term(
        "Treating α as a budget, with a rule for how much of it may be used by each point of the "
        "test.",
        "α 消耗",
    ),
    "always-valid": Term(
        "A line or p-value that you may check at any moment, for as long as you like, without "
        "raising more than α false alarms. ",
        "始终有效的 p 值",
        "mSPRT, always-valid p-value",
    ),
    "balance check": Term(
        "A test of whether the groups differ in a covariate by more than chance. Passing it does "
        "not prove that the covariate came before the test."
    ),
    "baseline": Term("The metric's mean without the change."),
    "Bayesian": Term(
        "A way to analyse a test that gives probabilities for the true effect. It updates a prior "
        "with the data. The usual way, with p-values, is called frequentist.",
        "贝叶斯",
    ),
    "beta prior": Term(
        "A prior for a rate, written as imagined users. Beta(1, 1) adds one who ordered and one "
        "who did not, which makes every rate equally likely."
    ),
    "bias": Term(
        "How far the average estimate, over many reruns, is from the truth. More users do not "
        "remove it. An analysis with none is unbiased.",
        also="unbiased",
    ),
    "cap": Term(
        "Cutting the largest values down to a limit, such as the 99th percentile (P99). It lowers "
        "the noise, and ignores any effect above the limit.",
        also="winsorising, winsorizing",
    ),
    "chance that B is better": Term(
        "The share of the posterior in which B beats A, by any amount. It depends on the prior."
    ),
    "confidence interval": Term(
        "A range around an estimate. A 95% interval is made so that it contains the true effect in "
        "95% of tests.",
        also="interval",
    ),
    "conversion": Term("The share of users who ordered at least once.", also="conversion rate"),
    "correlation": Term(
        "How closely two numbers follow a straight line, from −1 to 1. It is written ρ (rho). At "
        "0, one says nothing about the other along a line.",
        "相关系数",
        "rho, ρ",
    ),
    "covariate": Term(
        "A number that we knew about each user before the coin chose their group, and that helps "
        "to predict their result.",
        "协变量",
    ),
    "coverage": Term(
        "The share of reruns whose interval contains the truth. For an honest 95% interval, it "
        "is 95%."
    ),
    "credible interval": Term(
        "The middle 95% of the posterior. Given the prior and the data, the true effect is inside "
        "it with a probability of 95%.",
        "可信区间",
    ),
    "cross-fitting": Term(
        "Dividing the users into parts, called folds, and predicting each fold with a model that "
        "learned only from the other folds.",
        also="fold",
    ),
    "CUPAC": Term(
        "Control Using Predictions As Covariate. It is CUPED whose covariate is a model's "
        "prediction."
    ),
    "CUPED": Term(
        "Controlled-experiment Using Pre-Experiment Data. Subtract the part of each result that "
        "the user's past predicts, and then compare the groups.",
        "CUPED（利用实验前数据的方差缩减）",
    ),
    "delta method": Term(
        "A way to find the noise of a ratio from each user's two totals, such as their clicks and "
        "their visits."
    ),
    "drift": Term("The z that a test expects at its planned end, given the true effect."),
    "effect": Term(
        "The true difference that the change makes, if every user could be measured both ways. One "
        "test gives only an estimate of it.",
        also="estimate",
    ),
    "expected loss": Term(
        "What a choice costs on average. Each possible loss is multiplied by its probability, and "
        "the results are added up.",
        "期望损失",
    ),
    "exposure": Term(
        "The moment when a user first meets their arm. Users who never do are not in the test, and "
        "nothing before that moment can be its effect."
    ),
    "false alarm": Term(
        "A test that reports a difference, in either direction, when there is no real effect. One "
        "that favours B is a false win.",
        also="false win, false positive, type I error",
    ),
    "feature": Term("Something known about a user before the test, which a model can learn from."),
    "fixed horizon": Term("A test that is read once, at an end that was chosen before it began."),
    "group": Term(
        "The users who get one version. The control, A, keeps the old one, and a treatment, B, "
        "gets the change. Plan and Analyse call a group an arm.",
        also="arm, control, treatment, variant",
    ),
    "guardrail": Term("A metric that must not get worse, such as payment errors or refunds."),
    "head start": Term("A gap between the groups that was there by chance before the test began."),
    "holdout": Term(
        "Some users who keep the old version after you ship. They let you measure the effect "
        "again, on new data."
    ),
    "Holm's correction": Term(
        "Raising the p-values of several comparisons, so that the chance of any false alarm among "
        "them stays at α."
    ),
    "information fraction": Term(
        "How precise the estimate is so far, as a share of its planned final precision.", "信息比例"
    ),
    "lift": Term(
        "The gap between B and A, as a percentage of A. From 10% to 12% is a lift of 20%, and a "
        "gap of 2 points."
    ),
    "line": Term(
        "The value that z must reach before you stop a test and report a difference. For a test "
        "with one look, it is 1.96.",
        also="boundary, stopping rule",
    ),
    "look": Term("A moment when you read the test's result, and might stop the test."),
    "margin": Term(
        "The most harm that you accept in a guardrail, as a share of its baseline. The guardrail "
        "is safe when its interval rules out more harm than that.",
        also="non-inferiority",
    ),
    "segment": Term(
        "A part of the users, such as one city or one kind of phone. It must be fixed before the "
        "test."
    ),
    "futility": Term(
        "Giving up on a running test, because it has little chance of winning even if the true "
        "lift is the planned MDE.",
        also="conditional power",
    ),
    "MDE": Term(
        "The minimum detectable effect. It is the smallest true lift that a test finds with its "
        "planned power, which is usually 80%."
    ),
    "median-unbiased estimate": Term(
        "An estimate that allows for the stopping rule. It is too high as often as it is too low."
    ),
    "metric": Term("The number that a test measures for each user, such as their orders."),
    "MLRATE": Term(
        "Machine Learning Regression-Adjusted Treatment Effect. It is like CUPAC, with a separate "
        "slope for each group."
    ),
    "noise": Term(
        "Differences between users that the change did not cause. They make an estimate move by "
        "chance, which hides a small effect."
    ),
    "O'Brien–Fleming boundary": Term(
        "A line for several looks that starts very high, and ends close to the line for one look.",
        "O’Brien–Fleming 边界",
        "OBF",
    ),
    "p-value": Term(
        "How often a test with no real effect would show a gap at least this large. It is not the "
        "chance that there is no effect.",
        also="significant",
    ),
    "peeking": Term(
        "Looking at a test again and again, with the line that was made for one look, and stopping "
        "as soon as z crosses it."
    ),
    "plan": Term(
        "The choices that you write down before a test starts: its metric, its size, its analysis, "
        "its looks and its line.",
        also="pre-registration",
    ),
    "Pocock boundary": Term(
        "A line for several looks that is equally high at each of them.", "Pocock 边界"
    ),
    "points": Term("The plain gap between two percentages. From 10% to 12% is 2 points."),
    "post-stratification": Term(
        "Comparing A and B within each kind of user, and then averaging by how common each kind is."
    ),
    "posterior": Term(
        "How likely each true effect is, after the prior has been updated with the data.", "后验"
    ),
    "power": Term("The share of tests that find a win, when the true lift has a given size."),
    "pre-period": Term("The time before the test, from which covariates come.", "实验前时期"),
    "precision": Term(
        "How narrow an interval is. A problem that costs precision makes it wider, but it still "
        "contains the truth 95% of the time."
    ),
    "prior": Term(
        "How likely you think each true effect is, before the test. A flat prior treats all "
        "effects as equally likely.",
        "先验",
    ),
    "randomised unit": Term(
        "Whatever the coin was tossed for: a user, a store or a class. The analysis needs one "
        "value for each."
    ),
    "ratio metric": Term("One total divided by another, such as clicks per visit."),
    "rerun": Term(
        "The same test, run again with new random users. Only a simulation can do this many times."
    ),
    "reshuffling test": Term(
        "A p-value that is found by putting the users into random groups many times. It needs no "
        "bell curve.",
        also="permutation test",
    ),
    "sample ratio": Term(
        "How the users divided between the groups. A split that is far from the plan means that "
        "users were lost, or put in the wrong group.",
        also="SRM",
    ),
    "seed": Term(
        "The number that fixes a simulation's random users. The same seed gives the same picture."
    ),
    "sequential testing": Term(
        "Testing with a line that was made for several looks, so that false alarms stay at α.",
        "序贯检验",
    ),
    "ship": Term("To give the new version to all users.", also="launch"),
    "spread": Term(
        "How widely values lie around their mean. We measure it by the standard deviation (SD): "
        "the square root of the average squared distance from the mean.",
        also="standard deviation, SD",
    ),
    "standard error": Term(
        "How far one test's estimate usually is from the truth, by chance alone.", also="SE"
    ),
    "tau": Term(
        "The size of effect that the always-valid line finds best. It is written τ.", also="τ"
    ),
    "theta": Term(
        "The slope in CUPED, written θ. It says how much of the metric to subtract for each unit "
        "of the covariate above its mean.",
        also="θ",
    ),
    "trigger": Term("To reach the part of the product that was changed."),
    "two-sided": Term(
        "A test that can report that B is better, or that B is worse. With α = 5%, each side gets "
        "2.5% of false alarms."
    ),
    "validity": Term(
        "Whether an analysis keeps its promise. A problem that costs validity makes the 95% "
        "interval miss the truth more than 5% of the time.",
        also="valid, honest",
    ),
    "variance": Term(
        "The average squared distance from the mean. The number of users that a test needs is "
        "proportional to it."
    ),
    "variance cut": Term(
        "The share of the variance that an adjustment removes. The test needs that share fewer "
        "users. For CUPED it is about ρ².",
        "方差缩减",
        "variance reduction",
    ),
    "Welch's test": Term(
        "The usual test of two means, with no adjustment. We call it the plain analysis.",
        also="plain, t test",
    ),
    "window": Term(
        "The days after a user enters in which their events count. Users who have not had that "
        "long yet are left out, so that converting sooner does not look like converting more.",
        also="conversion window",
    ),
    "winner's curse": Term(
        "Good luck helps a test to win. So the tests that win report a larger lift, on average, "
        "than the true one.",
        also="overstatement",
    ),
    "z": Term(
        "The gap between B and A, divided by its standard error. Beyond ±1.96, the p-value is "
        "under 0.05.",
        also="z-score",
    ),
}


def define(*names: str) -> str:
    """As Markdown, for a widget's help."""
    return "\n\n".join(f"**{name}**: {TERMS[name].definition}" for name in names)


def search(wanted: str) -> list[str]:
    """The terms that match, whatever the dashes, spaces or plural. Names come before definitions."""
    key = _plain(wanted).removesuffix("s")

    def rank(name: str) -> int:
        term = TERMS[name]
        names = [_plain(each).removesuffix("s") for each in (name, *term.also.split(", "))]
        tests = [
            key in names,
            key in _plain(f"{name} {term.also} {term.chinese}"),
            key in _plain(term.definition),
        ]
        return [*tests, True].index(True) if key else 0

    return sorted(
        (name for name in TERMS if rank(name) < 3), key=lambda name: (rank(name), name.casefold())
    )


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def entry(name: str) -> tuple[str, str]:
    """A term's row in the glossary: its names, then its meaning."""
    definition, chinese, also = TERMS[name]
    return f"{name} {chinese.removeprefix(name)}".strip(), definition + (
        f" Related words: {also}." if also else ""
    )
