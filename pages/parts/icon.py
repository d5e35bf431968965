"""The tab's icon: a plain interval over an adjusted one."""

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16" stroke-width="3" '
    'stroke-linecap="round"><path d="M2 5h12" stroke="#666b73"/>'
    '<path d="M5 11h6" stroke="#c63d24"/></svg>'
)
