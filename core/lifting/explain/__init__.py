"""What shows a lifting to people: locality, the paper's figures and programs, and exports."""
