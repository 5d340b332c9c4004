"""What users keep and bring: the project file, the Recorder, and exports."""
