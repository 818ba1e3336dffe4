"""Times plexmap against its peers, and its commands on large inputs."""
