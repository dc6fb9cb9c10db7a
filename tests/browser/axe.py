"""axe-core's findings against WCAG 2.2 AA, and its own good practice."""

from axe_playwright_python.base import AXE_SCRIPT

TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
RUN = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 160)} ${node.failureSummary}`));
}"""


def violations(page):
    """In the page as it stands, in both themes. Only contrast can differ between them."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = []
    for theme, rules in ("dark", ["color-contrast", "link-in-text-block"]), ("light", TAGS):
        page.emulate_media(color_scheme=theme)
        found += [f"{theme} {finding}" for finding in page.evaluate(RUN, rules)]
    return found
