summary: One bucket under an S3 account.
params:
  s3UserUid: {description: The S3 account that owns the bucket.}
  bucketName: {description: Name of the bucket.}
  maxSize:
    description: "Greatest size, in bytes; -1 is no limit."
    checks:
      - {not_in: ["0"], doubtful: true, text: "may mean no limit or no room, as the platform describes it; write -1 for no limit"}
  readAll: {description: Whether anyone may download objects., opens_access: true}
  listAll: {description: Whether anyone may list objects., opens_access: true}
  corsAll: {description: Whether anyone may read the CORS settings., opens_access: true}
  placement: {description: The default storage class.}
rules:
  - '`s3_user_uid` must name an existing `nubes_s3`.'
  - Nothing can change after the bucket is made.
  - For no limit, write `max_size = -1`. The platform's help is of two minds on what 0 means.
