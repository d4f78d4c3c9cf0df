"""Reads recognitions.json with MegaDetector's validator, and ./fiftyone with FiftyOne."""

import json
import os
from pathlib import Path

os.environ["FIFTYONE_DO_NOT_TRACK"] = "true"
from fiftyone.types import (
    FiftyOneImageClassificationDataset,
    FiftyOneImageDetectionDataset,
)
from megadetector.postprocessing import validate_batch_results as validator

options = validator.ValidateBatchResultsOptions()
options.check_image_existence = True
options.relative_path_base = "pool"
results = validator.validate_batch_results("recognitions.json", options)[
    "validation_results"
]


def labels_in(kind, file):
    # The importer is what Dataset.from_dir reads with. Alone, it needs no database.
    with kind().get_dataset_importer_cls()(
        dataset_dir="fiftyone", labels_path=file
    ) as samples:
        return {Path(path).name: label for path, _, label in samples}


classes = labels_in(FiftyOneImageClassificationDataset, "labels.json")
boxes = labels_in(FiftyOneImageDetectionDataset, "detections.json")
results["classes"] = {name: label.label for name, label in classes.items()}
results["boxes"] = {
    name: [[box.label, *box.bounding_box] for box in label.detections]
    for name, label in boxes.items()
}
print(json.dumps(results))
