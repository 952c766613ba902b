summary: Test service with a settable delay, injected failures and samples of the parameter types.
params:
  durationMs: {description: "How long the job sleeps, in milliseconds."}
  failAtStart: {description: Whether the job dies at once and leaves its operation pending for ever.}
  failInProgress: {description: Whether the job fails after it has started.}
  whereFail: {description: "Stage at which fail_in_progress strikes: 1 prepare, 2 data fill, 3 after the vault write."}
  bodymessage: {description: A text that is written to the vault., secret: true, in_vault: bodymessage}
  mapExample: {description: A sample of a map.}
  mapExample.subparam1: {description: A sample string.}
  mapExample.subparam2: {description: A sample string.}
  mapExample.secret: {description: A sample secret.}
  jsonExample: {description: A sample of any document.}
  nestedRefExample: {description: A sample of a value with no type.}
  mapFixed: {description: A sample of a map with fixed members.}
  mapFixed.param1: {description: A sample secret number.}
  mapFixed.param2: {description: "A sample choice: 1, 2 or 3.", value_list: junk}
  mapFixed.param3: {description: A sample number.}
  mapFixed.bol1: {description: A sample switch.}
  mapFixed.minStr1: {description: A sample string of at least 10 characters., value_list: open}
  arrayMapFixedExample: {description: A sample list of maps.}
  arrayMapFixedExample.param1: {description: A sample secret number.}
  arrayMapFixedExample.param2: {description: "A sample choice: 1, 2 or 3.", value_list: junk}
  arrayMapFixedExample.param3: {description: A sample number.}
  arrayMapFixedExample.bol1: {description: A sample switch.}
  arrayMapFixedExample.minStr1: {description: A sample string of at least 10 characters., value_list: open}
  arr: {description: A sample list.}
rules:
  - '`duration_ms` makes the job sleep before it finishes.'
  - With `fail_at_start`, the job dies before it records anything, and its operation stays pending for ever.
  - With `fail_in_progress`, the job starts and then aborts, at the stage that `where_fail` gives.
  - '`bodymessage` is copied into the vault.'
  - The platform never shows `map_example.secret` again.
