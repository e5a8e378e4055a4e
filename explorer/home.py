"""The first page: what liftlab is, and a way into each lab and lesson."""

from collections.abc import Mapping

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from liftlab.explorer.catalogue import LABS
from liftlab.explorer.lessons import menu

INTRODUCTION = """<div class="ll-home"><h1>See how inference exploits structure</h1>
<p>Symmetry shrinks a linear program, and a tree makes an integral easy. Watch both happen, step by step, on the
examples or on your own files.</p></div>"""
PAPERS = """<div class="ll-note ll-quiet">After Mladenov and Kersting, <i>Lifted Inference via k-Locality</i>, and \
Zeng, Morettin, Yan, Vergari and Van den Broeck, <i>Probabilistic Inference with Algebraic Constraints: Theoretical \
Limits and Practical Approximations</i>.</div>"""


def show(pages: Mapping[str, StreamlitPage]) -> None:
    st.html(INTRODUCTION)
    for column, lab in zip(st.columns(len(LABS), gap="medium", border=True), LABS.values(), strict=True):
        with column:
            st.html(
                f'<div class="ll-home ll-card"><div class="ll-picture ll-of-{lab.name}" role="img" '
                f'aria-label="The {lab.title} lab"></div><h2>{lab.question}</h2><p>{lab.summary}</p></div>'
            )
            if st.button(f"Open {lab.title}", icon=lab.icon, type="primary", width="stretch"):
                st.switch_page(pages[lab.name])
            menu.show(lab, "home")
    st.html(PAPERS)
