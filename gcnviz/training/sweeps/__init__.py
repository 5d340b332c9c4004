"""Many runs to compare, over settings and seeds."""
