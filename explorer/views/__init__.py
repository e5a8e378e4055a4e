"""The pictures and controls that every lab shares. Text given to them is shown as typed."""
