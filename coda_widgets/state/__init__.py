"""What an explorer shows and keeps, without any widget: a table, a specification and their fit."""
