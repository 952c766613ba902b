summary: An S3 object storage account (root user) with quotas and sub-users; the parent of buckets.
operations:
  modify: {warning: Changing a quota ends the account's trial period., when_output: isTrial}
params:
  displayName: {description: "The customer's name, in Latin letters."}
  maxSizeGbPerUser: {description: "Quota of storage, in GB."}
  maxObjectsPerBucket: {description: Quota of objects in one bucket.}
  maxBucketsPerUser: {description: Quota of buckets.}
subresources:
  sub_user:
    summary: A further user of an S3 account. Its keys are in the account's vault.
    holds_data: false
    params:
      subUserName: {description: Name of the user.}
      subUserAccess: {description: The user's rights.}
rules:
  - The first modify ends the trial period.
  - Quotas can be set only by modify; create has no such parameters.
