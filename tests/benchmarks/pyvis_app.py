"""The usual way of stepping in Streamlit, as a peer: each step draws a new pyvis page, with fixed positions."""

import re

import networkx as nx
import streamlit as st
from pyvis.network import Network

REPORT = "<script>requestAnimationFrame(() => parent.postMessage('drawn', '*'))</script></body>"

grid = nx.grid_2d_graph(int(st.query_params["rows"]), int(st.query_params["columns"]))
step = st.session_state.step = st.session_state.get("step", 0) + st.button("Forward")
network = Network(cdn_resources="in_line")
network.toggle_physics(False)
for y, x in grid:
    network.add_node(f"{y},{x}", x=80 * x, y=80 * y, group=(x + y + step) % 5)
network.add_edges([("{},{}".format(*a), "{},{}".format(*b)) for a, b in grid.edges])
page = re.sub(r'<(link|script)\s+(href|src)="https://[^>]*>(</script>)?', "", network.generate_html())
st.iframe(page.replace("</body>", REPORT), height=620)
