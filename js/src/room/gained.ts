import { createContext } from "preact";

/** The pixels by which the explorer has been made higher than usual. */
export const Gained = createContext(0);
