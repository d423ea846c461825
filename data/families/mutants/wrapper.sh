#!/bin/sh
# Runs the checker's command as it is. Each patch beside this file plants one fault in it.

exec "$@"
