"""What both kinds of model share: settings, the training loop, the folder, the device and dev documents."""
