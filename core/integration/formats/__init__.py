"""Reading and writing problems: the editor's text, SMT-LIB, density JSON and PySMT formulas."""
