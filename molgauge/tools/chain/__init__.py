"""Statistics of freely jointed chains, and the protocol of the chain-size tutorial."""
