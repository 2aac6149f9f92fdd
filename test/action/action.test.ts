import { describe } from "vitest";
import { useCheckout } from "./checkout.ts";
import { machineCases } from "./machine.ts";
import { reviewCases } from "./review.ts";
import { stepCases } from "./step.ts";

// One file, so that the action is built once.
const checkout = useCheckout();

describe("the step", () => stepCases(checkout));
describe("the runner's machine", () => machineCases(checkout));
describe("the review workflow", () => reviewCases(checkout));
