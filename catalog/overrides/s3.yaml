summary: An S3 object storage account (root user) with quotas and sub-users; the parent of buckets.
operations:
  modify: {warning: Changing a quota ends the account's trial period., when_output: isTrial}
params:
  displayName: {description: "The customer's name, in Latin letters."}
  maxSizeGbPerUser: {description: "Quota of storage, in GB."}
  maxObjectsPerBucket: {description: Quota of objects in one bucket.}
  maxBucketsPerUser: {description: Quota of buckets.}
endpoints:
  url: {description: Address of the S3 API., from: ["{urlConnect}"]}
subresources:
  sub_user:
    summary: A further user of an S3 account. Its keys are in the account's vault.
    holds_data: false
    secrets: {field: users, description: "The user's access key and secret key, under the names that the account's vault gives them."}
    params:
      subUserName: {description: Name of the user.}
      subUserAccess: {description: The user's rights.}
rules:
  - A new account is a trial. Setting or changing a quota ends the trial.
  - The platform takes quotas only after it has made the account, so a new account with a quota takes two operations.
