"""The one representation that every format lowers to and every rule reads."""
