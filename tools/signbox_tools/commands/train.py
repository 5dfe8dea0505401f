"""signbox-tools train"""

from argparse import Namespace

from signbox_tools.data.words import THAI_WORDS
from signbox_tools.training.builders import builder_for, job_from, out_folder, weights_path, write_model
from signbox_tools.training.example_words import write_example_words


def main(arguments: Namespace) -> None:
    if arguments.name == THAI_WORDS:
        write_example_words(arguments.data, out_folder(arguments))
        return
    builder = builder_for(job_from(arguments))
    model = builder.train()
    model.save(weights_path(out_folder(arguments)))
    write_model(builder, model, out_folder(arguments))
