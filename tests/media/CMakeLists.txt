folder_tests(media_tests core_media)
