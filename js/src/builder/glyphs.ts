// The builder's own icons, as paths on the 16 × 16 grid.
export const FLIP = "M5 13V3M2.5 5.5L5 3l2.5 2.5M11 3v10M8.5 10.5L11 13l2.5-2.5";
export const COLLAPSE = "M5 2.5l3 3 3-3M5 13.5l3-3 3 3";
export const EXPAND = "M5 5.5l3-3 3 3M5 10.5l3 3 3-3";
export const RESET = "M2.5 2.5v3.5H6M2.8 6A5.5 5.5 0 1 1 2.7 9.5";
export const HELP = "M5.6 5.6a2.4 2.4 0 1 1 3.7 2C8.5 8.1 8 8.6 8 9.7M8 12.5v.1";
