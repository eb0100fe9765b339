"""Making, joining and ending games; seats, standby and standings."""
