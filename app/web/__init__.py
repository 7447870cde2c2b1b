"""The dashboard's files, and the replay page that is made of them."""
