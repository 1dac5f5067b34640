"""The pages' content security policy, which a server sends as a header and a static site in a tag."""


def content_security_policy(scripts: str) -> str:
    """`scripts` are the sources that may run beside the page's own files."""
    # Plotly and KaTeX write inline styles. With no frame-ancestors, any course page may embed the explorer.
    return (
        f"default-src 'none'; script-src 'self' {scripts}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self'; frame-src 'self'; "
        "form-action 'self'; base-uri 'none'"
    )
