"""An Ansible callback that saves what a playbook gave to set_stats."""

import json
import os

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "nubes_outputs"
    CALLBACK_NEEDS_ENABLED = False

    def v2_playbook_on_stats(self, stats):
        outputs = {}
        for data in stats.custom.values():
            outputs.update(data)
        with open(os.environ["NUBES_TOSCA_OUTPUTS"], "w", encoding="utf-8") as file:
            json.dump(outputs, file, default=str)
