"""Programs that run the peers. Each prints one JSON object."""
