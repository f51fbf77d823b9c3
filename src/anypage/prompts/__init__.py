"""What models are asked and how their replies are read, for inference and training alike."""

from anypage.prompts.messages import (
    annotation_messages,
    build_messages,
    name_pictures,
    picture_name,
    task_of,
)
from anypage.prompts.replies import Markup, read_annotation, read_json, read_reply, to_document

__all__ = [
    "Markup",
    "annotation_messages",
    "build_messages",
    "name_pictures",
    "picture_name",
    "read_annotation",
    "read_json",
    "read_reply",
    "task_of",
    "to_document",
]
