"""Questions about data and learners: arguments, typology, cross-validation, simulation."""
