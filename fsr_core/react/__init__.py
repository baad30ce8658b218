"""The ReAct loop. It knows nothing of research."""
