"""Both models in plain, padded PyTorch, written from the papers to check Spanlab's results and speed."""
