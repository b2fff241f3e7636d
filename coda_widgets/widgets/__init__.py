"""Traits and wiring. The views are in js/, and static/ holds their built bundle."""
