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
      keyName: {description: "Name of the key, not its value."}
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
  - A customer account can have one organization only; a second create fails.
  - teamName and keyName are each unique within the organization.
  - A key's rpmLimit and tpmLimit may not be above its team's; create_secrets and update_secrets fail if they are.
  - create_team and modify_team fail if `models` names one not granted to the organization. Run reconcile, which refreshes the grants, and repeat.
  - update_secrets cannot move a key to another team.
  - The manual says a key without a team joins the team main, and that the inputs of update_secrets are optional; the parameters are nevertheless all marked required.
  - delete removes the organization with all its teams and keys.
