"""Example inputs, lessons, and the JavaScript and CSS of the views."""
