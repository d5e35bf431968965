"""Every use of Streamlit's private modules. Check these when its pinned version changes."""

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web.server.server_util import get_display_address, get_url


def keep_uploads_in_memory() -> None:
    # Starlette would write an upload of over 1 MB to disk. A size of 0 means never.
    MultiPartParser.spool_max_size = 0


def take_uploads(key: str) -> list[tuple[str, bytes]]:
    """Return the names and bytes of an uploader's new files, and make Streamlit forget them.

    It would keep the bytes for minutes after the visitor has gone. Until the page has been redrawn,
    any click sends the same files again, and those are not new.
    """
    held, context = st.session_state[key], get_script_run_ctx()
    taken = []
    for file in held if isinstance(held, list) else [held]:
        if isinstance(file, UploadedFile):
            taken.append((file.name, file.getvalue()))
            file.close()
            if context:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return taken


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return not runtime.exists() or runtime.get_instance().is_active_session(session)


def own_url() -> str:
    return get_url(get_display_address(st.get_option("server.address")))
