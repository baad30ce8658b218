"""Claims, the rules that check them, the gate, and references."""
