"""`train export`."""

from anypage.core.errors import InputError
from anypage.training.exports import llamafactory, verl
from anypage.training.runs import Run, Summary
from anypage.training.settings import Export


def run(settings: Export) -> Summary:
    """Write a folder that can be copied to the training machine and run there."""
    if settings.to == "verl" and not settings.model:
        raise InputError("HARL starts from the SFT model; name it with --model.")
    if settings.to == "verl" and settings.representation != "html":
        raise InputError("HARL has no answers to represent; leave --representation out.")
    output = Run(settings)
    write = verl.write if settings.to == "verl" else llamafactory.write
    return output.summary or output.finish(write(settings, output))
