"""Data sets of images with boxes: COCO and YOLO."""
