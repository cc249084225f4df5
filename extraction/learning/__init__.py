"""What both kinds of model need in order to learn: the loop, the folder, the device and dev documents."""
