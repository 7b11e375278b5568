"""The two models of Feng, Ma, Cheng and Wang, as their paper gives them.

protocol   the rate, the loss and the sizes, which need no PyTorch
network    seven sigmoid layers
models     `PaperAtoms` and `PaperResidues`, for the trainer
trained    their trained folders, as implementations
"""
