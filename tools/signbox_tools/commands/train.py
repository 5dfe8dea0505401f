"""signbox-tools train"""

from argparse import Namespace

from signbox_tools.training.builders import builder_for, job_from, out_folder, weights_path, write_model


def main(arguments: Namespace) -> None:
    builder = builder_for(job_from(arguments))
    model = builder.train()
    model.save(weights_path(out_folder(arguments)))
    write_model(builder, model, out_folder(arguments))
