package org.deepboltzmann.cli;

import org.deepboltzmann.model.Setting;

/** The library's settings, as a command line spells them. */
final class FlagNames {
  private FlagNames() {}

  static String of(Setting.Use use) {
    String name =
        switch (use.setting()) {
          case HEADER -> "--header";
          case NO_HEADER -> "--no-header";
          case DELIMITER -> "--delimiter";
          case ENCODING -> "--encoding";
          case MISSING -> "--missing";
          case TRANSPOSE -> "--transpose";
          case IGNORED -> "--ignore-columns";
          case BINARY -> "--binary";
          case GAUSSIAN -> "--gaussian";
          case NUMERIC -> "--numeric";
          case CATEGORICAL -> "--categorical";
          case ENGINE -> "--backend";
          case DEVICE -> "--device";
          case RESUME -> "--resume";
          case REPLACE -> "--force";
          case INITIAL_MODEL -> "--init";
          case PRETRAIN_EPOCHS -> "--pretrain-epochs";
          case EPOCHS -> "--epochs";
          case LEARNING_RATE -> "--learning-rate";
          case UNWEIGHTED -> "--weights none";
          case IMPUTE -> "dbm impute";
          case TENSOR_CORES -> "--tensor-cores";
          case DOCTOR -> "dbm doctor";
          case FETCH -> "dbm fetch";
          case VALIDATION -> "--valid";
          case TARGET -> "--target";
          case LABELS -> "--labels";
          case MIRROR -> "--mirror";
        };
    Object value = "".equals(use.value()) ? "\"\"" : use.value();
    return value == null ? name : name + " " + value;
  }
}
