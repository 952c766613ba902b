summary: An organization on the cloud's OpenAI-compatible inference API, with teams and API keys (the secrets subresource).
endpoints:
  url: {description: Address of the inference API.}
subresources:
  secrets:
    summary: An API key of a team on the inference API.
    holds_data: false
    key: [teamName, keyName]
    secrets: {field: secrets, entry: keyName, description: "The key's entry in the organization's vault. Null if the platform does not put it there."}
    params:
      keyName:
        description: "Name of the key, not its value."
        checks:
          - {on: [create], unique: true, text: "is that of another team's key; choose a name that the organization does not have"}
      teamName:
        description: The team that owns the key.
        checks:
          - when: {teamName: {not_in: [main]}}
            on: [create]
            names: team
            text: names no team of the organization; create a nubes_llm_ai_team first, and refer to its team_name
      models: {description: "Models that the key may use, such as gpt-oss-120b."}
      rpmLimit:
        description: "Requests per minute, at most the team's."
        checks:
          - {at_most: "team:rpmLimit", text: "exceeds that of the team; lower it, or raise the team's rpm_limit"}
      tpmLimit:
        description: "Tokens per minute, input and output together, at most the team's."
        checks:
          - {at_most: "team:tpmLimit", text: "exceeds that of the team; lower it, or raise the team's tpm_limit"}
    rules:
      - '`key_name` must be unique in the organization, across teams.'
      - '`team_name` must name a `nubes_llm_ai_team`, or the built-in team `main`. A key cannot move: another team takes a new key.'
      - '`rpm_limit` and `tpm_limit` may not exceed the team''s.'
  team:
    summary: A team on the inference API.
    holds_data: false
    needed_by: {secrets: teamName}
    params:
      teamName: {description: Name of the team.}
      models: {description: "Models that the team may use, out of those granted to the organization."}
      rpmLimit: {description: Requests per minute.}
      tpmLimit: {description: "Tokens per minute, input and output together."}
    rules:
      - '`team_name` must be unique in the organization.'
      - '`models` may list only those granted to the organization. After a new grant, change the `reconcile_trigger` of the `nubes_llm_ai` and apply again.'
rules:
  - An account can have one organization only. A second one fails at apply.
  - Deleting it deletes all its teams and keys.
