"""Many runs: planning them, running them, and reporting on them. None of this imports torch."""
