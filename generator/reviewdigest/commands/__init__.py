"""What each command does beyond building: the terminal, the network, git and the editor's folder."""
