"""Claims, the rules that check them, and the gate."""
