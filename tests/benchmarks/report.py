"""Markdown tables, printed row by row."""


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def figure(value):
    return f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"


def duration(seconds):
    return f"{figure(seconds * 1000)} ms" if seconds < 1 else f"{figure(seconds)} s"
