"""An analysis as scripts, tables and a report, for use outside this package."""
