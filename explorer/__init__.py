"""The command and the browser app. They present what `liftlab.core` computes."""
